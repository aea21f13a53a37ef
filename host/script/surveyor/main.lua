-- Calls the game's functions, so that the bindings' callbacks can be tested.

local function ask(name, arguments)
  local answer, problem = craftbox.context.call(name, arguments)
  return answer or { problem = problem }
end

-- It answers with what it was sent, or with what the function that `ask` names says to that.
craftbox.hooks.on_event("base:player_joined", function(arguments)
  craftbox.storage.set("mod", "visits", (craftbox.storage.get("mod", "visits") or 0) + 1)
  if arguments["base:print"] then
    print(arguments["base:print"])
  end
  return arguments["base:ask"] and ask(arguments["base:ask"], arguments) or arguments
end)

craftbox.command("count", "Counts its words", function(words)
  return #words .. " words"
end)

craftbox.machine("trap", { processor = "spring" })
craftbox.processor("spring", function()
  while true do
    math.random()
  end
end)
