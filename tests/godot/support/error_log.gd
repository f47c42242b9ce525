extends Logger
## Collects the engine's errors and warnings, which include panics and broken shaders.

var _messages: Array[String] = []
var _mutex := Mutex.new()


## The messages since the last call.
func take() -> Array[String]:
	_mutex.lock()
	var messages := _messages
	_messages = []
	_mutex.unlock()
	return messages


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	_error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	# Jolt warns of this when unpaced ticks outrun its worker threads.
	if "number of jobs" in code + rationale:
		return
	_mutex.lock()
	_messages.append(code + rationale)
	_mutex.unlock()
