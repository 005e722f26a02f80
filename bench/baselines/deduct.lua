-- Redis's script: gives the order's number, or the code of a refusal.

local stock, bought, orders = KEYS[1], KEYS[2], KEYS[3]
local buyer, key, limit = ARGV[1], ARGV[2], tonumber(ARGV[3])

local attempt = buyer .. key
local earlier = redis.call("HGET", orders, attempt)
if earlier then
  return tonumber(earlier)
end
if tonumber(redis.call("HGET", bought, buyer) or 0) >= limit then
  return "limit_reached"
end
-- The count falls with every order, so it serves as the order's number.
local available = redis.call("GET", stock)
if tonumber(available) < 1 then
  return "sold_out"
end

redis.call("DECR", stock)
redis.call("HINCRBY", bought, buyer, "1")
redis.call("HSET", orders, attempt, available)
return tonumber(available)
