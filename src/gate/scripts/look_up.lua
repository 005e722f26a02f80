#!lua flags=no-writes
-- ARGV: buyer fields. Reply: their records, as in records.h.

return redis.call("HMGET", KEYS[1], unpack(ARGV))
