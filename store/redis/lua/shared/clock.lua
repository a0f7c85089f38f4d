-- Shared by the scripts that need the server's time, in ms since 1970.
local function server_time()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

