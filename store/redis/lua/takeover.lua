#!lua flags=allow-oom
-- Claims a batch of tokens whose leases have lapsed.
--
-- KEYS    ready
-- ARGV    consumer, ms after which a lease has lapsed, cursor, most tokens to claim
-- Result  the next cursor ('0-0' at the end), then token, conversation, delivery, ...
-- Twice   what the first run claimed lapses again
local ready = KEYS[1]
local consumer, lapse, cursor, count = unpack(ARGV)

local claimed = redis.call('XAUTOCLAIM', ready, GROUP, consumer, lapse, cursor, 'COUNT', count)
local result = {claimed[1]}
for _, entry in ipairs(claimed[2]) do
  local token = entry[1]
  table.insert(result, token)
  table.insert(result, entry[2][2])
  table.insert(result, tostring(redis.call('XPENDING', ready, GROUP, token, token, '1')[1][4]))
end
return result
