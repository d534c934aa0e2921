package dev.throng.internal.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.throng.internal.base.SetupException;
import dev.throng.internal.cluster.handoff.Hmac;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.MemberKeys;
import dev.throng.internal.protocol.server.KeyRing;
import dev.throng.internal.server.spi.GameSettings;
import dev.throng.token.ServerKey;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * This server's keys and secret settings, as it compares them with other members'. They are no part of its release,
 * since keys change while it runs. Any thread may call it.
 */
record ServerCredentials(KeyRing playerKeys, KeyRing clusterKeys, GameSettings settings) {
    MemberKeys describe() {
        List<ServerKey> keys = clusterKeys.current();
        Map<String, List<String>> secrets = new TreeMap<>();
        for (var setting : settings.declared()) {
            if (setting.isSecret()) {
                String text = setting.name() + "=" + settings.get(setting);
                secrets.put(
                        setting.name(),
                        keys.stream().map(key -> checksum(key, text)).toList());
            }
        }
        return new MemberKeys(
                playerKeys.fingerprints(),
                keys.stream().map(ServerKey::fingerprint).toList(),
                secrets);
    }

    /** Throws {@link SetupException} unless the two share a cluster key and, in one release, their secret settings. */
    void requireAgreement(ClusterMember member, String ownRelease) {
        MemberKeys own = describe();
        requireShared(member, "--cluster-key-file", member.keys().cluster(), own.cluster(), "the two could not talk");
        if (member.release().equals(ownRelease)) {
            own.secrets().forEach((name, checksums) -> {
                if (Collections.disjoint(checksums, member.keys().secrets().getOrDefault(name, List.of()))) {
                    throw new SetupException("the cluster's server " + member.number() + " has another --" + name
                            + "; make them agree, or choose another --cluster");
                }
            });
        }
    }

    void requireSharedPlayerKey(ClusterMember member) {
        requireShared(
                member, "--key-file", member.keys().players(), playerKeys.fingerprints(), "no player could cross");
    }

    private static void requireShared(
            ClusterMember member, String flag, List<String> theirs, List<String> own, String effect) {
        if (Collections.disjoint(theirs, own)) {
            throw new SetupException("the cluster's server " + member.number() + " has another " + flag + ", so "
                    + effect + ": its keys have the fingerprints " + theirs + ", and this one's " + own);
        }
    }

    /** Keyed, so that whoever reads etcd cannot try guesses against it. */
    private static String checksum(ServerKey key, String text) {
        return HexFormat.of().formatHex(Hmac.of(key, text.getBytes(UTF_8)), 0, Long.BYTES);
    }
}
