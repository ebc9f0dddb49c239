---@meta
-- The parts of docs/protocol.md that the plugin reads.

---@class dbtls.PreviewOptions
---@field form? 'compiled'|'run'
---@field incremental? boolean
---@field target? string
---@field vars? table|string
---@field subject? string

---@class dbtls.PreviewParams
---@field textDocument lsp.TextDocumentIdentifier
---@field options? dbtls.PreviewOptions
---@field position? lsp.Position
---@field source? lsp.TextDocumentIdentifier

---@class dbtls.Choice
---@field label string
---@field value string|boolean
---@field active boolean

---@class dbtls.Switch
---@field option 'form'|'incremental'|'target'|'subject'
---@field title string
---@field choices dbtls.Choice[]

---@class dbtls.Compiled
---@field sql string
---@field exact boolean
---@field id string
---@field subject string
---@field title string
---@field setting string
---@field inexact { range: lsp.Range, reason: string }[]
---@field notes string[]
---@field errors { message: string, location?: lsp.Location }[]
---@field switches dbtls.Switch[]

---@class dbtls.Origin
---@field location lsp.Location
---@field label string

---@class dbtls.Status
---@field version string
---@field text string
---@field detail string
---@field project? { targets: string[] }

---@class dbtls.Rows
---@field title string
---@field columns string[]
---@field rows (string|vim.NIL|nil)[][]
---@field truncated boolean
