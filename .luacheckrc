std = "lua54"
max_line_length = 130
read_globals = { "craftbox" }
-- Declarations for editors, whose functions have no bodies.
files["sdk/lua/src"] = { globals = { "craftbox" }, unused = false }
