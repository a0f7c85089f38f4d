#!lua
-- Appends mail to an inbox, unless it is a duplicate or its conversation is unknown.
--
-- KEYS    ready, active, state, inbox, then a seen key for each of the mail's keys
-- ARGV    conversation, body, channel, origin, only if known (0 or 1), nonce,
--         duplicate window in ms
-- Result  'offered'; 'appended' if the conversation had a token; 'duplicate'; 'unknown'
-- Twice   the seen keys hold this call's nonce, so it is 'appended' and adds nothing
local ready, active, state, inbox = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local id, body, channel, origin, only_if_known, nonce, window = unpack(ARGV)

if only_if_known == '1' and redis.call('EXISTS', state) == 0 and redis.call('SISMEMBER', active, id) == 0 then
  return redis.call('GET', KEYS[5]) == nonce and 'appended' or 'unknown'
end

local fresh, duplicate = false, false
for i = 5, #KEYS do
  local earlier = redis.call('SET', KEYS[i], nonce, 'NX', 'GET', 'PX', window)
  fresh = fresh or not earlier
  duplicate = duplicate or (earlier and earlier ~= nonce)
end
if duplicate then
  return 'duplicate'
end
if not fresh or deliver(ready, active, state, inbox, id, body, channel, origin) then
  return 'appended'
end
return 'offered'
