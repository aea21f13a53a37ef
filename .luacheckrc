std = "lua54"
max_line_length = 130
read_globals = { "craftbox" }
-- It has globals of its own, and replaces `math.random`.
files["interpreters/lua/prelude"] = { ignore = { "211/_ENV" }, globals = { "math" } }
-- Declarations for editors, whose functions have no bodies.
files["sdk/lua/src"] = { globals = { "craftbox" }, unused = false }
