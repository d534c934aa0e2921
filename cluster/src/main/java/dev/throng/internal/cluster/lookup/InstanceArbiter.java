package dev.throng.internal.cluster.lookup;

import dev.throng.internal.cluster.lookup.LookupMessage.FindInstance;
import dev.throng.internal.cluster.lookup.LookupMessage.InstanceReport;
import dev.throng.internal.cluster.lookup.LookupMessage.ReserveInstance;
import dev.throng.internal.cluster.map.ClusterMember;
import dev.throng.internal.cluster.map.ClusterView;
import dev.throng.internal.cluster.map.ServerChoice;
import dev.throng.internal.server.shared.transfer.InstanceRequest;
import dev.throng.internal.server.spi.Cluster;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Sees to it that a key has one instance in the shard. Only the shard's oldest server does this, since that changes
 * only when it leaves the cluster. The lookups' lock guards it.
 *
 * <p>All who ask for a key at one time share one search. It asks every server of the shard, and has the instance made
 * only if none has it. Nothing outlasts the search, so the next arbiter has nothing to take over.
 */
final class InstanceArbiter {
    /** Requesters repeat their requests, so a search that nobody has asked for in this time is no longer wanted. */
    private static final long UNWANTED_NS = 4 * InstanceRequester.REPEAT_NS;

    /** Further requests are ignored until they are repeated. */
    private static final int REQUESTERS_MAX = 65_536;

    private record Requester(int server, long id) {}

    private static final class Search {
        final Set<Requester> requesters = new HashSet<>();
        final Set<Integer> serversWithout = new HashSet<>();
        InstanceRequest request;
        long questionId;

        /** The server that has been asked to make the instance. */
        int maker = Cluster.NOWHERE;

        long expiryNs;

        Search(InstanceRequest request) {
            this.request = request;
        }
    }

    private final LookupContext context;
    private final Map<InstanceRequest.ScopedKey, Search> byKey = new HashMap<>();
    private final Map<Long, Search> byQuestion = new HashMap<>();
    private int requesterCount;

    InstanceArbiter(LookupContext context) {
        this.context = context;
    }

    static int serverOf(String shard, ClusterView view) {
        List<ClusterMember> members = view.membersOf(shard);
        return members.isEmpty() ? Cluster.NOWHERE : members.getFirst().number();
    }

    /** Each repetition of a request also repeats the search's own questions. */
    void onFind(int from, FindInstance find) {
        InstanceRequest request = find.request();
        if (!isArbiterOf(request) || (requesterCount >= REQUESTERS_MAX && !byKey.containsKey(request.scopedKey()))) {
            return;
        }
        Search search = byKey.computeIfAbsent(request.scopedKey(), _ -> restart(new Search(request)));
        requesterCount += search.requesters.add(new Requester(from, find.id())) ? 1 : 0;
        search.request = search.request.mayCreate() ? search.request : request;
        search.expiryNs = context.nowNs() + UNWANTED_NS;
        if (search.maker != Cluster.NOWHERE && !context.view().isOpen(search.maker)) {
            restart(search);
        }
        ask(search);
    }

    void onReport(int from, InstanceReport report) {
        Search search = byQuestion.get(report.id());
        if (search == null) {
            return;
        }
        if (!report.name().isEmpty() || search.maker != Cluster.NOWHERE) {
            finish(search, from, report.name());
        } else if (search.serversWithout.add(from) && silentServers(search).isEmpty()) {
            ask(search);
        }
    }

    void expire() {
        if (!byKey.isEmpty()) {
            byKey.values().stream()
                    .filter(search -> context.nowNs() >= search.expiryNs)
                    .toList()
                    .forEach(this::remove);
        }
    }

    private void ask(Search search) {
        if (!isArbiterOf(search.request)) {
            remove(search);
            return;
        }
        List<Integer> silent = silentServers(search);
        if (search.maker != Cluster.NOWHERE) {
            context.trySend(search.maker, new ReserveInstance(search.questionId, search.request));
        } else if (!silent.isEmpty()) {
            var question = new ReserveInstance(search.questionId, search.request.existingOnly());
            silent.forEach(server -> context.trySend(server, question));
        } else {
            make(search);
        }
    }

    private void make(Search search) {
        search.maker =
                ServerChoice.makerOfKeyedInstance(search.request.address().shard(), context.view());
        if (search.maker == Cluster.NOWHERE || !search.request.mayCreate()) {
            finish(search, Cluster.NOWHERE, "");
        } else {
            renumber(search);
            ask(search);
        }
    }

    private Search restart(Search search) {
        search.maker = Cluster.NOWHERE;
        search.serversWithout.clear();
        renumber(search);
        return search;
    }

    /** Late answers to the earlier question are then ignored. */
    private void renumber(Search search) {
        byQuestion.remove(search.questionId);
        search.questionId = context.nextId();
        byQuestion.put(search.questionId, search);
    }

    private void finish(Search search, int server, String name) {
        remove(search);
        search.requesters.forEach(each -> context.trySend(each.server(), new InstanceReport(each.id(), server, name)));
    }

    private void remove(Search search) {
        byKey.remove(search.request.scopedKey());
        byQuestion.remove(search.questionId);
        requesterCount -= search.requesters.size();
    }

    private List<Integer> silentServers(Search search) {
        return context.view().membersOf(search.request.address().shard()).stream()
                .map(ClusterMember::number)
                .filter(server -> !search.serversWithout.contains(server))
                .toList();
    }

    private boolean isArbiterOf(InstanceRequest request) {
        ClusterView view = context.view();
        return view.holdsLeaseAt(context.nowNs()) && serverOf(request.address().shard(), view) == view.self();
    }
}
