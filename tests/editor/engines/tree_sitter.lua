-- Prints, for each line, the capture that colours each byte, and its level of folding.
local lines = vim.api.nvim_buf_get_lines(0, 0, -1, true)
vim.treesitter.get_parser():parse(true)
local captures, folds = {}, {}
for row, line in ipairs(lines) do
  captures[row] = {}
  for column = 1, #line do
    local found = vim.treesitter.get_captures_at_pos(0, row - 1, column - 1)
    captures[row][column] = #found > 0 and found[#found].capture or ""
  end
  folds[row] = vim.fn.foldlevel(row)
end
io.stdout:write(vim.json.encode({ captures = captures, folds = folds }))
