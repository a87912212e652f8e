-- Prints the hover of the second word of the file.
assert(vim.wait(30000, function()
  local _, client = next(vim.lsp.buf_get_clients(0))
  return client ~= nil and client.initialized
end, 10), "waited in vain for the server")

vim.cmd("normal! w")
local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(0, "utf-16"), 30000))
io.stdout:write(answer.result.contents.value)
