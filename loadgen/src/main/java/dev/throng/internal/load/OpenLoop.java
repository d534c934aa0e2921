package dev.throng.internal.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.throng.internal.load.client.Station;
import dev.throng.internal.load.ledger.Timetable;
import dev.throng.internal.load.plan.Share;
import dev.throng.internal.protocol.channel.Time;

/** Sends each message when it is due, whatever has become of the others. */
final class OpenLoop implements Pace {
    /** Before the window, a backlog of more than this is put off, or it would spill into what is measured. */
    private static final long LEAD_IN_LAG_MAX_NS = MILLISECONDS.toNanos(250);

    private final Station station;
    private final Share share;
    private final int sendsPerTurnMax;
    private final Runnable onPutOff;
    private Schedule schedule;
    private boolean isMeasured;

    OpenLoop(Station station, Share share, long originNs, int sendsPerTurnMax, Runnable onPutOff) {
        this.station = station;
        this.share = share;
        this.sendsPerTurnMax = sendsPerTurnMax;
        this.onPutOff = onPutOff;
        schedule = new Schedule(station.plan(), share, originNs, false);
    }

    @Override
    public long sendDue(Crowd crowd) {
        Timetable timetable = station.timetable();
        for (int i = 0; i < sendsPerTurnMax; i++) {
            long nowNs = timetable.nowNs();
            if (!isMeasured) {
                leadIn(timetable.startNs(), nowNs);
            }
            if (schedule.dueNs() > nowNs) {
                break;
            }
            crowd.issue(schedule.slot(), schedule.dueNs(), nowNs);
            schedule.advance();
        }
        return isMeasured ? schedule.dueNs() : Math.min(schedule.dueNs(), timetable.startNs());
    }

    @Override
    public boolean isOver(long nowNs) {
        return schedule.dueNs() == Time.NEVER && nowNs >= station.timetable().endNs();
    }

    private void leadIn(long startNs, long nowNs) {
        if (nowNs >= startNs) {
            isMeasured = true;
            schedule = new Schedule(station.plan(), share, startNs, true);
            station.ledger().startMeasuring();
        } else if (nowNs - schedule.dueNs() > LEAD_IN_LAG_MAX_NS) {
            schedule.postpone(LEAD_IN_LAG_MAX_NS * ((nowNs - schedule.dueNs()) / LEAD_IN_LAG_MAX_NS));
            onPutOff.run();
        }
    }
}
