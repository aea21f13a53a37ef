-- `require`, which finds the mod's own files and nothing else, and the start of the mod.

local wit, shared = ...
local _ENV = shared.globals
local getinfo, gsub, sub = debug.getinfo, string.gsub, string.sub

shared.api = {}
shared.exports = {}
shared.files_by_short_name = {}

local loaded = debug.getregistry()._LOADED
local preload, loading = {}, {}

---@type fun(path: string, source: string): function
local function compile(path, source)
  -- Lua shortens a long name in its messages.
  shared.files_by_short_name[getinfo(load("", "@" .. path), "S").short_src] = path
  local chunk, problem = load(sub(source, 1, 1) == "#" and "--" .. source or source, "@" .. path, "t")
  if not chunk then
    shared.syntax_error = problem
    error(problem, 0)
  end
  return chunk
end

---@type fun(name: string): function, string
local function find_module(name)
  if preload[name] then
    return preload[name], ":preload:"
  end
  local stem = gsub(name, "%.", "/")
  local source, problem = wit.host.source(stem .. ".lua")
  if source then
    return compile(stem .. ".lua", source), stem .. ".lua"
  end
  source = wit.host.source(stem .. "/init.lua")
  if source then
    return compile(stem .. "/init.lua", source), stem .. "/init.lua"
  elseif name == "os" or name == "io" then
    problem = "mods have no access to the system"
  elseif sub(name, -4) == ".lua" then
    problem = "leave out `.lua`"
  end
  error("module '" .. name .. "' not found: " .. problem, 0)
end

function _G.require(name)
  if loaded[shared.expect(name, "string", "a module's name")] then
    return loaded[name]
  elseif loading[name] then
    error("module '" .. name .. "' requires itself, through the modules that it requires", 0)
  end
  local chunk, path = find_module(name)
  loading[name] = true
  local _ <close> = setmetatable({}, { __close = function() loading[name] = nil end })
  local module = chunk(name, path)
  if module ~= nil then
    loaded[name] = module
  elseif loaded[name] == nil then
    loaded[name] = true
  end
  return loaded[name], path
end

_G.package = { loaded = loaded, preload = preload }
_G.craftbox = shared.api
loaded.package, loaded.craftbox = _G.package, shared.api

function shared.exports.init()
  local path = wit.host.main_file()
  shared.is_in_init = true
  compile(path, assert(wit.host.source(path)))()
  shared.is_in_init = false
end
