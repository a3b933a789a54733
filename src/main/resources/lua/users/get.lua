-- Reads one user's bit in some blocks.
-- job.pieces  the blocks
-- job.bit     the user's bit, unless they have no place
-- Returns     1 if it is set in any
--- @include pieces
for _, piece in ipairs(job.pieces) do
  check_piece(piece)
  if job.bit and field_of(KEYS[piece.key], job.bit, 1) == 1 then
    return 1
  end
end
return 0
