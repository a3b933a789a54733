-- Works on whole blocks, plain or packed.
--- @include packed
local function between(records, start, stop)
  return string.sub(records, seek(records, start), seek(records, stop + 1) - 1)
end

local function packed_count(records)
  local count = 0
  for at = RECORD_BYTES, #records, RECORD_BYTES do
    local byte = string.byte(records, at)
    while byte > 0 do
      byte, count = bit.band(byte, byte - 1), count + 1
    end
  end
  return count
end

local function store_packed(key, records)
  redis.call('DEL', key)
  redis.call('RPUSH', key, records)
end

-- Makes a key plain. Returns the records that it had, if it was packed.
local function loosen(key)
  local _, records = unless_packed('STRLEN', key)
  if records then
    spread(records, key, 0)
  end
  return records
end

local function length_of(key)
  local length, records = unless_packed('STRLEN', key)
  return length or packed_length(records)
end

local function count_of(key)
  local count, records = unless_packed('BITCOUNT', key)
  return count or packed_count(records)
end

-- As GETRANGE, though it may leave out zeros at the end.
local function range_of(key, start, stop)
  local range, records = unless_packed('GETRANGE', key, start, stop)
  if range then
    return range
  end
  local parts, written = {}, start
  records = between(records, start, stop)
  for at = 1, #records, RECORD_BYTES do
    local position, byte = struct.unpack(RECORD, records, at)
    parts[#parts + 1] = string.rep('\0', position - written) .. string.char(byte)
    written = position + 1
  end
  return table.concat(parts)
end
