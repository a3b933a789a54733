-- Reads pieces as they are, whatever is lost.
-- job.keys     the pieces
-- job.measure  LENGTH in bytes, COUNT of bits, or RANGE: the bytes from job.start to job.stop
-- Returns      that of each
--- @include lane
--- @include blocks
local measure = ({LENGTH = length_of, COUNT = count_of, RANGE = range_of})[job.measure]
local found = {}
for i, at in ipairs(job.keys) do
  found[i] = measure(KEYS[at], job.start, job.stop)
end
return found
