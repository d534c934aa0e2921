package dev.throng.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.examples.realm.RealmTotals;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The realm's gold and items in one snapshot of its database, which must add up whatever is being played. */
final class RealmAudit {
    /** One statement sees one snapshot. */
    private static final String QUERY = "SELECT kind, name, version, data FROM throng_saves WHERE length(data) > 0"
            + " UNION ALL SELECT type, id, version, data FROM throng_entities";

    /** How a stored entity introduces its count: the name's length as a zigzag number, the name, and the kind. */
    private static final String COUNT_HEADING = "\ncountw";

    final RealmTotals totals = new RealmTotals();

    /** The save version of each character. */
    final List<Integer> versions = new ArrayList<>();

    long groundItems;

    private RealmAudit() {}

    static RealmAudit of(Connection connection) throws SQLException {
        var audit = new RealmAudit();
        try (Statement sql = connection.createStatement();
                ResultSet rows = sql.executeQuery(QUERY)) {
            while (rows.next()) {
                audit.add(rows.getString(1), rows.getString(2), rows.getInt(3), rows.getBytes(4));
            }
        }
        return audit;
    }

    RealmAudit assertHolds() {
        assertThat(totals.gold).as("the gold").isEqualTo(totals.earnedGold);
        assertThat(totals.items + groundItems).as("the items").isEqualTo(totals.earnedItems);
        return this;
    }

    @Override
    public String toString() {
        return totals.gold + " gold and " + (totals.items + groundItems) + " items in " + versions.size()
                + " characters, " + totals.letterCount + " letters, " + totals.lotCount + " lots and on the ground ("
                + groundItems + ")";
    }

    private void add(String kind, String name, int version, byte[] data) {
        switch (kind) {
            case "character" -> {
                versions.add(version);
                totals.addCharacter(version == 1 ? data : SecondRealmRelease.withoutHeader(data));
            }
            case "record" -> totals.addRecord(name, data);
            case "dropped" -> groundItems += countOf(data);
            default -> throw new IllegalArgumentException("the realm stores no " + kind);
        }
    }

    /** A count is below 100, so its zigzag form has one byte or two. */
    private static int countOf(byte[] fields) {
        int heading = new String(fields, StandardCharsets.ISO_8859_1).indexOf(COUNT_HEADING);
        assertThat(heading).as("where a dropped item has its count").isPositive();
        int at = heading + COUNT_HEADING.length();
        return (fields[at] >= 0 ? fields[at] : (fields[at] & 0x7f) | fields[at + 1] << 7) >> 1;
    }
}
