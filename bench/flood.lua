-- Sends ready-made requests round and round. wrk shares the cores with the server, so a request
-- costs one table look-up, and one concatenation if it holds the lap mark.
--
-- Arguments: LAP_MARK FOLDER PORT...  Thread N floods the Nth port with the requests in the file
-- FOLDER/PORT, each of which ends in a NUL.

local ffi = require("ffi")
ffi.cdef [[
  typedef struct { long seconds, nanoseconds; } timespec;
  int clock_gettime(int clock, timespec *time);
]]
local CLOCK_MONOTONIC = 1

local function now()
  local time = ffi.new("timespec")
  ffi.C.clock_gettime(CLOCK_MONOTONIC, time)
  return tonumber(time.seconds) + tonumber(time.nanoseconds) / 1e9
end

local threads = {}

function setup(thread)
  table.insert(threads, thread)
  thread:set("thread_number", #threads)
end

local heads, tails, count = {}, {}, 0
local position, lap, lap_text, lap_format = 0, 0, nil, nil

function init(args)
  local mark, folder, port = args[1], args[2], args[2 + thread_number]
  wrk.thread.addr = wrk.lookup(wrk.host, port)[1]

  local file = assert(io.open(folder .. "/" .. port, "rb"))
  local text = file:read("*a")
  file:close()
  local start = 1
  while start <= #text do
    local stop = text:find("\0", start, true)
    local whole = text:sub(start, stop - 1)
    local first, last = whole:find(mark, 1, true)
    count = count + 1
    heads[count] = first and whole:sub(1, first - 1) or whole
    tails[count] = first and whole:sub(last + 1) or false
    start = stop + 1
  end
  lap_format = "%0" .. #mark .. "d"
  lap_text = lap_format:format(lap)
  began = now()
end

function request()
  if position == count then
    position, lap = 0, lap + 1
    lap_text = lap_format:format(lap)
  end
  position = position + 1
  local tail = tails[position]
  return tail and heads[position] .. lap_text .. tail or heads[position]
end

function done(summary, latency)
  local errors = summary.errors
  -- wrk's own clock starts after the last thread has loaded, when the first has long been sending.
  local seconds = now() - threads[1]:get("began")
  print(string.format(
    '{"replies":%d,"error_replies":%d,"socket_errors":%d,"seconds":%f,"p50_ms":%f,"p99_ms":%f}',
    summary.requests, errors.status, errors.connect + errors.read + errors.write + errors.timeout,
    seconds, latency:percentile(50) / 1000, latency:percentile(99) / 1000))
end
