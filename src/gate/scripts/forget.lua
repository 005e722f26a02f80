#!lua flags=allow-oom
-- Removes posted refusals, for buyers who have since sent a purchase around the gate.
--
-- ARGV: buyer fields.

for i, record in ipairs(redis.call("HMGET", KEYS[1], unpack(ARGV))) do
  if record and string.sub(record, 1, 1) == "r" then
    redis.call("HDEL", KEYS[1], ARGV[i])
  end
end
return 0
