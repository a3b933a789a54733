-- Reads some users' facts at one instant.
-- job          a reading, perhaps with a place to check
-- job.guarded  whether a write will rest on it
-- Returns      what read_facts does, and then its digest if it is guarded
--- @include facts
--- @include places
if job.entries then
  check_places()
end
local parts = read_facts(job)
if job.guarded then
  parts[#parts + 1] = digest_of(parts)
end
return parts
