-- For wrk: asks for the scores of all 7,776 throws, round and round, and ends with a line of JSON.
local requests, sent = {}, 0

function init()
  for throw = 0, 7775 do
    local dice = ""
    for place = 0, 4 do
      dice = dice .. (math.floor(throw / 6 ^ place) % 6 + 1)
    end
    requests[throw] = wrk.format("GET", "/v1/scores?dice=" .. dice, { Host = "127.0.0.1" })
  end
end

function request()
  sent = sent + 1
  return requests[sent % 7776]
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format(
    '{"answers": %d, "faults": %d, "seconds": %f, "p50": %f, "p99": %f}\n',
    summary.requests,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout,
    summary.duration / 1e6,
    latency:percentile(50) / 1e6,
    latency:percentile(99) / 1e6
  ))
end
