-- Deletes keys, and takes them out of the manifest.
-- job.keys  the keys
-- Returns   1
--- @include lane
for _, at in ipairs(job.keys) do
  redis.call('UNLINK', KEYS[at])
  redis.call('SREM', MANIFEST, listing(KEYS[at]))
end
return 1
