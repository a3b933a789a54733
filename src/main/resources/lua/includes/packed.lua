-- A finished day's block with few users is packed: a list whose one element holds the bytes that are not zero, in order,
-- each as a record of its position in 16 bits and its value. A command that takes it for a bitmap fails.
-- The functions that take a key work on either form.
local RECORD, RECORD_BYTES = '>I2B', 3

-- More than so many records are not packed, and twice as many do not stay so.
local MAX_RECORDS = 1024

-- Returns what a string command says of a plain or absent key; or nil and the records of a packed one.
local function unless_packed(command, key, ...)
  local reply = redis.pcall(command, key, ...)
  if type(reply) == 'table' and reply.err then
    return nil, string.find(reply.err, 'WRONGTYPE') and redis.call('LINDEX', key, 0) or error(reply, 0)
  end
  return reply
end

-- Where the first record at or past a position starts.
local function seek(records, position)
  local low, high = 0, #records / RECORD_BYTES
  while low < high do
    local middle = math.floor((low + high) / 2)
    if struct.unpack(RECORD, records, middle * RECORD_BYTES + 1) < position then
      low = middle + 1
    else
      high = middle
    end
  end
  return low * RECORD_BYTES + 1
end

local function packed_length(records)
  return #records > 0 and struct.unpack(RECORD, records, #records - RECORD_BYTES + 1) + 1 or 0
end

-- Returns the records with one bit set to a value, and what that bit was.
local function with_bit(records, number, value)
  local position, mask = math.floor(number / 8), bit.rshift(0x80, number % 8)
  local first = seek(records, position)
  local found = first < #records and struct.unpack(RECORD, records, first) == position
  local old = found and string.byte(records, first + RECORD_BYTES - 1) or 0
  local new = value == 1 and bit.bor(old, mask) or bit.band(old, bit.bnot(mask))
  if new == old then
    return records, value
  end
  local record = new > 0 and struct.pack(RECORD, position, new) or ''
  local rest = string.sub(records, found and first + RECORD_BYTES or first)
  return string.sub(records, 1, first - 1) .. record .. rest, 1 - value
end

-- Makes a key a bitmap of some records, at least so long. A managed cache allows a command 3,999 arguments.
local function spread(records, key, length)
  redis.call('SET', key, '')
  redis.call('SETRANGE', key, math.max(length, packed_length(records), 1) - 1, '\0')
  local command = {}
  for at = 1, #records, RECORD_BYTES do
    local position, byte = struct.unpack(RECORD, records, at)
    local last = #command
    command[last + 1], command[last + 2], command[last + 3], command[last + 4] = 'SET', 'u8', position * 8, byte
    if #command == 3600 or at + RECORD_BYTES > #records then
      redis.call('BITFIELD', key, unpack(command))
      command = {}
    end
  end
end

-- One user's number, of some width in bits. Only a block, whose width is 1, can be packed.
local function field_of(key, number, width)
  local fields, records = unless_packed('BITFIELD_RO', key, 'GET', 'u' .. width, number)
  return fields and fields[1] or select(2, with_bit(records, number, 0))
end

-- Sets some bits of a packed block to a value, and returns how many it flipped.
local function put_packed(key, records, numbers, value)
  local flipped = 0
  for _, number in ipairs(numbers) do
    local old
    records, old = with_bit(records, number, value)
    flipped = flipped + math.abs(value - old)
  end
  if #records > 2 * MAX_RECORDS * RECORD_BYTES then
    spread(records, key, 0)
  else
    redis.call('LSET', key, 0, records)
  end
  return flipped
end

-- Says whether it flipped the bit, as 1 or 0.
local function put_bit(key, number, value)
  local old, records = unless_packed('SETBIT', key, number, value)
  return old and math.abs(value - old) or put_packed(key, records, {number}, value)
end
