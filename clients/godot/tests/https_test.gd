extends "support/suite.gd"
## Logging in over TLS. The project trusts only login.crt, which GodotAddonIT has made for the name localhost.

const TlsRelay := preload("support/tls_relay.gd")


func test_a_token_comes_from_a_service_with_a_trusted_certificate() -> void:
	var key: CryptoKey = load("res://login.key")
	var certificate: X509Certificate = load("res://login.crt")
	await until_playing(_log_in("localhost", TLSOptions.server(key, certificate)))
	equal(endings, [])


func test_a_certificate_for_another_name_is_refused() -> void:
	var key: CryptoKey = load("res://login.key")
	var certificate: X509Certificate = load("res://login.crt")
	await _is_refused("127.0.0.1", TLSOptions.server(key, certificate))


func test_a_certificate_that_nobody_trusted_has_signed_is_refused() -> void:
	var key: CryptoKey = load("res://login.key")
	var certificate: X509Certificate = Crypto.new().generate_self_signed_certificate(
		key, "CN=localhost,O=Stranger,C=IT", "20200101000000", "20990101000000"
	)
	await _is_refused("localhost", TLSOptions.server(key, certificate))


func _is_refused(host: String, options: TLSOptions) -> void:
	var client: ThrongClient = _log_in(host, options)
	client.retries = 0
	await until_ended()
	check(endings[0][0] == ThrongClient.EndCode.NO_TOKEN and "no certificate that can be" in endings[0][1], endings)
	expect_errors("TLS handshake error", -1)


func _log_in(host: String, options: TLSOptions) -> ThrongClient:
	var relay: TlsRelay = TlsRelay.new(options, login_port)
	add_child(relay)
	var client: ThrongClient = new_client()
	client.token_url = "https://%s:%d/dev-login" % [host, relay.port]
	return client
