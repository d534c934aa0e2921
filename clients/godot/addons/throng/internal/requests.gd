extends RefCounted
## The requests that wait for an answer.

const Library := preload("library.gd")

var _core: RefCounted
var _pending: Dictionary[int, Pending] = {}


class Pending:
	signal answered

	var reply: ThrongReply


func _init(core: RefCounted) -> void:
	_core = core


## Returns what to wait for, or a null signal if the request has already failed.
func send(reply: ThrongReply, name: StringName, fields: Dictionary) -> Signal:
	var sent: Variant = Library.ERROR_STATE
	if _core != null:
		sent = _core.call(&"send_request", name, Library.plain(fields))
	if sent is int and sent >= 0:
		var pending: Pending = Pending.new()
		pending.reply = reply
		_pending[sent] = pending
		return pending.answered
	match sent:
		Library.ERROR_STATE:
			reply.error = "the client has not joined a world"
		Library.ERROR_FULL:
			reply.error = "too many requests are waiting for an answer"
		Library.ERROR_NOT_FOUND:
			_report_mistake(reply, name, "the server has no such request")
		_:
			var text: String = sent if sent is String else _core.call(&"code_text", sent)
			_report_mistake(reply, name, text)
	return Signal()


func answer(number: int, ok: bool, fields: Dictionary, error: String) -> void:
	var pending: Pending = _pending.get(number)
	if _pending.erase(number):
		pending.reply.ok = ok
		pending.reply.fields = fields
		pending.reply.error = error
		pending.answered.emit()


func fail_all(error: String) -> void:
	for number: int in _pending.keys():
		answer(number, false, {}, error)


func close() -> void:
	_core = null
	fail_all("the client was freed")


func _report_mistake(reply: ThrongReply, name: StringName, text: String) -> void:
	reply.error = text
	push_error("Throng: request %s: %s" % [name, text])
