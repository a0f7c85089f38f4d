-- Shared by the scripts that need a lease.
--
-- Reports whether a token's pending entry still belongs to one delivery. XACK and
-- XCLAIM check no owner, and the consumer alone would not tell two leases of one
-- process apart. A stream that has lost its group has no leases.
local function holds(ready, token, consumer, delivery)
  local entry = redis.pcall('XPENDING', ready, GROUP, token, token, '1')[1]
  return entry ~= nil and entry[2] == consumer and entry[4] == tonumber(delivery)
end

