-- Turns an error that the script did not catch into a fault with the script's own lines.

local wit, shared = ...

-- A script may change any global, so the prelude has copies of those that it uses.
shared.globals = { _G = _G }
for name, value in next, _G do
  shared.globals[name] = value
end
local _ENV = shared.globals
local getinfo, getmetatable, match, find, sub = debug.getinfo, debug.getmetatable, string.match, string.find, string.sub
local gsub, utf8_length = string.gsub, utf8.len

---@type fun(thrown: any): string
local function describe(thrown)
  if type(thrown) == "string" or type(thrown) == "number" then
    return tostring(thrown)
  elseif (getmetatable(thrown) or {}).__tostring then
    return tostring(thrown)
  elseif type(thrown) == "table" and type(rawget(thrown, "message")) == "string" then
    return thrown.message
  end
  return "it raised an error that is " .. (thrown == nil and "nil" or "a " .. type(thrown)) .. ", and no message"
end

---@type fun(text: string): string
local function as_text(text)
  text = sub(text, 1, 4000)
  return utf8_length(text) and text or (gsub(text, "[\128-\255]", "?"))
end

-- Lua puts a position before a message. It may name a caller, or a place that is no longer on the stack.
---@type fun(message: string, frames: string): string, string
local function take_position(message, frames)
  local file, line, rest = match(message, "^([^:\n]+):(%d+): (.*)$")
  if file == "craftbox" then
    return rest, frames
  end
  file = shared.files_by_short_name[file]
  if not file then
    return message, frames
  end
  local frame = file .. "\t" .. line .. "\t"
  local at = find("\n" .. frames, "\n" .. frame, 1, true)
  return take_position(rest, at and sub(frames, at) or frame .. "\n" .. frames)
end

---@type fun(thrown: any)
function shared.fail(thrown)
  local message = describe(thrown)
  local is_syntax_error = message == shared.syntax_error
  local frames = wit.frames()
  if frames == "" and shared.answering then
    -- The function has returned, and its answer is wrong.
    local info = getinfo(shared.answering, "S")
    frames = sub(info.source, 2) .. "\t" .. info.linedefined .. "\t\n"
  end
  message, frames = take_position(message, frames)
  wit.host.fail(is_syntax_error, as_text(message), as_text(frames))
end

---@type fun(value: any, kind: type, what: string): any
function shared.expect(value, kind, what)
  if type(value) ~= kind then
    local found = value == nil and "nil" or type(value) == "string" and '"' .. value .. '"' or "a " .. type(value)
    error(what .. " must be a " .. kind .. ", not " .. found, 0)
  end
  return value
end

---@type fun(value: any, what: string, known: string): table
function shared.expect_keys(value, what, known)
  for key in pairs(shared.expect(value, "table", what)) do
    if not find(", " .. known .. ",", ", " .. tostring(key) .. ",", 1, true) then
      error("unknown key `" .. tostring(key) .. "` in " .. what .. "; the keys here are " .. known, 0)
    end
  end
  return value
end
