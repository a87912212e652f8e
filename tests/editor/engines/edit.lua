-- One whole edit: make an error, take its quick fix, rename, format and save. The manual's lines start the server.
local function wait(what, condition)
  assert(vim.wait(30000, condition, 10), "waited in vain for " .. what)
end

local function line(number)
  return vim.fn.getline(number)
end

wait("the server", function()
  local _, client = next(vim.lsp.buf_get_clients(0))
  return client ~= nil and client.initialized
end)

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

vim.cmd("normal! 3Gf,wciwtnit")
wait("the error", function() return #errors() == 1 end)
io.stdout:write(errors()[1].message)

vim.ui.select = function(actions, _, choose) choose(actions[1]) end
vim.lsp.buf.code_action()
wait("the fix", function() return not line(3):find("tnit") and #vim.diagnostic.get(0) == 0 end)

vim.fn.cursor(1, #"const t")
vim.lsp.buf.rename("Shade")
wait("the new name", function() return line(3):find("Shade") ~= nil end)

local format = vim.lsp.buf.format or function() vim.lsp.buf.formatting_sync(nil, 60000) end
format({ timeout_ms = 60000 })
vim.cmd("write")
