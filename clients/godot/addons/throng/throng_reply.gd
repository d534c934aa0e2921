class_name ThrongReply
extends ThrongFields
## The answer to [method ThrongClient.request]: the reply's fields, or the reason for a failure.

## Whether the request succeeded. If it did not, [member ThrongFields.fields] is empty.
var ok: bool
## Why the request failed.
var error: String
