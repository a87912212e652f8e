-- Writes the file type of the buffer, and the syntax group of each byte, line by line, as JSON.
local lines = {}
for number, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, true)) do
  lines[number] = {}
  for column = 1, #line do
    lines[number][column] = vim.fn.synIDattr(vim.fn.synID(number, column, 1), "name")
  end
end
io.stdout:write(vim.json.encode({ filetype = vim.bo.filetype, lines = lines }))
