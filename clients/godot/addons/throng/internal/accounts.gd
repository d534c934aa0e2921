extends Object
## Gives each client an account number for the development login.
##
## A number stays with the process until that ends, and passes from a client that is freed to the next. If a client held
## the lock itself, two windows that change scenes at the same time could swap their accounts.

const Library := preload("library.gd")

# The instance id of the client that last used each number.
static var _users: Dictionary[int, int] = {}
# Each holds the lock of one number.
static var _locks: Array[RefCounted] = []


static func folder() -> String:
	return OS.get_data_dir().path_join("throng/godot")


## Returns a negative number if none can be claimed.
static func number_for(client: Node) -> int:
	var own: Variant = _users.find_key(client.get_instance_id())
	var number: int = own if own != null else _unused_number()
	if number > 0:
		_users[number] = client.get_instance_id()
	return number


static func _unused_number() -> int:
	for number: int in _users:
		if _is_gone(instance_from_id(_users[number]) as Node):
			return number
	var lock: RefCounted = Library.create_core()
	if lock == null or DirAccess.make_dir_recursive_absolute(folder()) != OK:
		return -1
	var claimed: int = lock.call(&"claim_account_number", folder())
	if claimed > 0:
		_locks.append(lock)
	return claimed


static func _is_gone(node: Node) -> bool:
	if node == null or node.is_queued_for_deletion():
		return true
	return node.get_parent() != null and _is_gone(node.get_parent())
