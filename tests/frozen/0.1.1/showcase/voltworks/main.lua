-- What is the same for many things, or needs code. The rest is in content.toml.

require "machines"
require "battery"
require "wrench"
require "crafting"
