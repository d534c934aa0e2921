package dev.throng.internal.server.admin;

/** Where the key for players' tokens came from. Only a server with a generated key has a development login. */
public enum KeySource {
    GENERATED,
    KEY_FILE
}
