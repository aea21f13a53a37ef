-- The port of tests/guests/tour, which uses every function of the WIT.

require "content"
require "crafts"
require "hooks"
require "acting"
