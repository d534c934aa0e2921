class_name ThrongFields
extends RefCounted
## The fields of an entity, an input, an event, a reply or a row.
##
## The classes that [code]throng generate[/code] writes add a typed property for each field.

## The values by field name, as in [code]fields.purse[/code]. They are copies, which are safe to keep.[br]
## A whole is an [int], a real or an angle a [float], a flag a [bool], a text a [String], a list a [PackedInt32Array],
## bytes a [PackedByteArray], and rows an [Array] with a [Dictionary] for each row.
var fields: Dictionary = {}
