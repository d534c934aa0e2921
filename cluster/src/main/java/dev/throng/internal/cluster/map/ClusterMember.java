package dev.throng.internal.cluster.map;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;

/**
 * A server's entry in etcd, which the other servers read for as long as it is a member.
 *
 * @param release the digest of its {@link GameRelease}
 * @param addresses for players' tokens
 * @param link where the other servers reach it
 * @param players in all of its worlds
 * @param tilePlayers how many players are in each tile that has any
 */
public record ClusterMember(
        int number,
        String shard,
        String release,
        MemberKeys keys,
        List<Address> addresses,
        Address link,
        List<String> zones,
        boolean draining,
        int players,
        Map<Integer, Integer> tilePlayers) {
    /** A socket address, whose host is numeric and never a name to look up. */
    public record Address(String host, int port) {
        public static Address of(InetSocketAddress address) {
            return new Address(address.getAddress().getHostAddress(), address.getPort());
        }

        public InetSocketAddress toAddress() {
            return new InetSocketAddress(InetAddress.ofLiteral(host), port);
        }
    }
}
