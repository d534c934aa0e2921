package dev.throng.internal.cli;

import java.time.Duration;

/** What can befall a {@link RealmCluster}. A fault lasts until the cluster is repaired, unless it is the database's. */
enum ClusterFault {
    SERVER_KILLED,
    SERVER_FROZEN,
    SERVER_STOPPED,
    SERVER_CUT_FROM_PEERS,
    SERVER_CUT_FROM_ETCD,
    SERVER_CUT_FROM_DATABASE,
    SERVER_CUT_FROM_EVERYTHING,
    ETCD_KILLED,
    ETCD_CUT_FROM_SERVERS,
    MEMBER_KILLED,
    MEMBER_CUT_FROM_PEERS,
    MEMBER_CUT_FROM_SERVERS,
    DATABASE_SWITCHOVER,
    DATABASE_FAILOVER;

    /** The victim is the index of a server or of a member of etcd, if the fault has one. */
    void strike(RealmCluster cluster, int victim) throws Exception {
        cluster.note(this + " " + victim);
        switch (this) {
            case SERVER_KILLED -> cluster.servers.kill(victim);
            case SERVER_FROZEN -> cluster.servers.freeze(victim);
            case SERVER_STOPPED -> cluster.servers.stop(victim);
            case SERVER_CUT_FROM_PEERS -> cluster.servers.cutFromPeers(victim);
            case SERVER_CUT_FROM_ETCD -> cluster.etcd.cutAllFrom(victim);
            case SERVER_CUT_FROM_DATABASE -> cluster.network.cut(victim, cluster.network.database);
            case SERVER_CUT_FROM_EVERYTHING -> {
                cluster.servers.cutFromPeers(victim);
                cluster.etcd.cutAllFrom(victim);
                cluster.network.cut(victim, cluster.network.database);
                cluster.network.cut(victim, cluster.network.players());
            }
            case ETCD_KILLED -> cluster.etcd.killAll();
            case ETCD_CUT_FROM_SERVERS -> cluster.etcd.cutAllFromClients();
            case MEMBER_KILLED -> cluster.etcd.kill(victim);
            case MEMBER_CUT_FROM_PEERS -> cluster.etcd.cutFromPeers(victim);
            case MEMBER_CUT_FROM_SERVERS -> cluster.etcd.cutFromClients(victim);
            case DATABASE_SWITCHOVER -> cluster.database.switchOver(Duration.ZERO);
            case DATABASE_FAILOVER -> cluster.database.failOver();
        }
    }
}
