package dev.throng.internal.cluster.map;

import java.util.List;
import java.util.Map;

/**
 * What a member's entry says of its keys and secrets. Nothing in it gives one away.
 *
 * @param players the fingerprints of the players' keys that it admits
 * @param cluster the fingerprints of the cluster's keys that it admits
 * @param secrets for each secret setting of the game, a checksum of its value under each of those cluster keys
 */
public record MemberKeys(List<String> players, List<String> cluster, Map<String, List<String>> secrets) {
    public static final MemberKeys NONE = new MemberKeys(List.of(), List.of(), Map.of());
}
