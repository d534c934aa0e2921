extends PanelContainer
## Guild chat, whispers and announcements.

## The realm has no public channel, so a hero with no guild joins this one.
const DEFAULT_GUILD: String = "Adventurers"
const LINES_MAX: int = 100
const GUILD_COLOR: Color = Color(0.55, 0.9, 0.55)
const WHISPER_COLOR: Color = Color(0.9, 0.65, 1.0)
const NOTICE_COLOR: Color = Color(1.0, 0.85, 0.46)
const FAILURE_COLOR: Color = Color(1.0, 0.5, 0.45)

@export var client: RealmClient

# Control characters, line breaks, and the characters that override the direction of the text after them.
var _controls: RegEx = RegEx.create_from_string(r"[\p{Cc}\x{2028}-\x{202e}\x{2066}-\x{2069}]")

@onready var _log: RichTextLabel = %Log
@onready var _entry: LineEdit = %Entry


func _ready() -> void:
	client.avatar_changed.connect(_on_avatar_changed.unbind(1))
	client.guild_told.connect(_on_guild_told)
	client.whispered.connect(_on_whispered)
	client.announced.connect(_on_announced)
	_entry.editing_toggled.connect(_on_editing_toggled)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"chat"):
		_entry.edit()


func show_failure(reason: String) -> void:
	_add("Failed", FAILURE_COLOR, reason)


func _on_avatar_changed() -> void:
	if client.hero_avatar != null and client.hero_avatar.guild.is_empty():
		await _join_guild(DEFAULT_GUILD)


func _on_guild_told(event: RealmClient.GuildToldEvent) -> void:
	_add(event.name_, GUILD_COLOR, event.text)


func _on_whispered(event: RealmClient.WhisperedEvent) -> void:
	_add("From " + event.name_, WHISPER_COLOR, event.text)


func _on_announced(event: RealmClient.AnnouncedEvent) -> void:
	_add("Notice", NOTICE_COLOR, event.text)


## The game ignores its keys while the entry has the focus.
func _on_editing_toggled(is_editing: bool) -> void:
	if not is_editing:
		_entry.release_focus()


func _on_submitted(line: String) -> void:
	_entry.clear()
	var words: PackedStringArray = line.split(" ", false, 2)
	if words.size() == 3 and words[0] == "/w":
		await _whisper(words[1], words[2])
	elif words.size() >= 2 and words[0] == "/guild":
		await _join_guild(" ".join(words.slice(1)))
	elif line.begins_with("/"):
		show_failure("the commands are /w NAME TEXT and /guild NAME")
	elif not words.is_empty() and _fits(line, RealmClient.TellGuildRequest.TEXT_BYTES_MAX):
		_succeeded(await client.request_tell_guild(line))


func _whisper(to: String, text: String) -> void:
	if _fits(to, RealmClient.WhisperRequest.NAME_BYTES_MAX) and _fits(text, RealmClient.WhisperRequest.TEXT_BYTES_MAX):
		if _succeeded(await client.request_whisper(to, text)):
			_add("To " + to, WHISPER_COLOR, text)


func _join_guild(guild: String) -> void:
	if _fits(guild, RealmClient.JoinGuildRequest.GUILD_BYTES_MAX):
		if _succeeded(await client.request_join_guild(guild)):
			_add("Your guild", NOTICE_COLOR, guild)


func _fits(text: String, bytes_max: int) -> bool:
	var fits: bool = text.to_utf8_buffer().size() <= bytes_max
	if not fits:
		show_failure("that is longer than %d bytes" % bytes_max)
	return fits


func _succeeded(reply: ThrongReply) -> bool:
	if not reply.ok:
		show_failure(reply.error)
	return reply.ok


## add_text reads no BBCode, and with no line breaks a player cannot start a line in another's name.
func _add(heading: String, color: Color, text: String) -> void:
	if _log.get_total_character_count() > 0:
		_log.newline()
	_log.push_color(color)
	_log.add_text(_controls.sub(heading, "", true) + ": ")
	_log.pop()
	_log.add_text(_controls.sub(text, "", true))
	if _log.get_paragraph_count() > LINES_MAX:
		_log.remove_paragraph(0)
