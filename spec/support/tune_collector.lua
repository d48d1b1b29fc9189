-- Makes the collector incremental, with the settings that Lua 5.4's collectgarbage takes.
return function(pause, multiplier, step_power)
  if _VERSION == "Lua 5.4" then
    return collectgarbage("incremental", pause, multiplier, step_power)
  end
  collectgarbage "incremental"
  collectgarbage("param", "pause", pause)
  collectgarbage("param", "stepmul", step_power > 30 and 0 or multiplier) -- 0 is without limit
  collectgarbage("param", "stepsize", 1 << math.min(step_power, 18))
end
