#!lua
-- Turns a timer into mail, if it is still set and due.
--
-- KEYS    ready, active, state, inbox, timers, alarms
-- ARGV    conversation, name, member of alarms, the caller's time in ms, channel, origin
-- Result  'offered'; 'appended' if the conversation had a token; 'not due'
-- Twice   the timer is gone
local ready, active, state, inbox, timers, alarms = unpack(KEYS)
local id, name, member, now, channel, origin = unpack(ARGV)

local at = redis.call('ZSCORE', alarms, member)
if not at or tonumber(at) > tonumber(now) then
  return 'not due'
end
local body = redis.call('HGET', timers, name)
redis.call('ZREM', alarms, member)
if not body then
  return 'not due'
end
redis.call('HDEL', timers, name)
return deliver(ready, active, state, inbox, id, body, channel, origin) and 'appended' or 'offered'
