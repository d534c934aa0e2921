package dev.throng.internal.server.db;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecoveryFileTest {
    private static final UUID ATTEMPT = new UUID(1, 2);
    private static final DatabaseJob.Write WRITE =
            new DatabaseJob.Write(FencingToken.ofCharacter(-1, 3), "gold".getBytes(UTF_8));
    private static final DatabaseJob.Pledge PLEDGE = new DatabaseJob.Pledge("sale", ATTEMPT, 2, WRITE, false);
    private static final List<RecoveryFile.Batch> BATCHES = List.of(
            new RecoveryFile.Batch(
                    "db",
                    4,
                    6,
                    8,
                    List.of(
                            new DatabaseJob.Save(WRITE, true),
                            new DatabaseJob.Release(new FencingToken(FencingToken.Kind.RECORD, "bank", 5)))),
            new RecoveryFile.Batch(
                    "db",
                    4,
                    6,
                    9,
                    List.of(
                            new DatabaseJob.Trade("deal", ATTEMPT, List.of(WRITE), true),
                            new DatabaseJob.Undo("deal", ATTEMPT, List.of(WRITE)))),
            new RecoveryFile.Batch(
                    "db",
                    4,
                    6,
                    10,
                    List.of(PLEDGE, new DatabaseJob.Withdraw(PLEDGE), new DatabaseJob.Inherit(ATTEMPT, WRITE, true))));

    @TempDir
    Path folder;

    /** A file is written by one release and may be read by the next, so this one never changes. */
    private static byte[] formatOne() throws IOException {
        try (var in = RecoveryFileTest.class.getResourceAsStream("recovery-format-1.jsonl")) {
            return in.readAllBytes();
        }
    }

    private RecoveryFile.Contents read(byte[] bytes) throws IOException {
        try (RecoveryFile file = RecoveryFile.tryTakeOver(Files.write(folder.resolve("recovery-x.jsonl"), bytes))) {
            return file.read();
        }
    }

    @Test
    void everyKindOfJobIsWrittenAndReadInFormatOne() throws IOException {
        Path path;
        try (RecoveryFile file = RecoveryFile.create(folder, "id")) {
            path = file.path();
            file.reserve(10_000);
            assertThat(RecoveryFile.tryTakeOver(path)).isNull();
            for (RecoveryFile.Batch batch : BATCHES) {
                file.append(batch);
            }
        }

        assertThat(Files.size(path)).isGreaterThanOrEqualTo(10_000);
        for (byte[] bytes : List.of(Files.readAllBytes(path), formatOne())) {
            assertThat(read(bytes)).usingRecursiveComparison().isEqualTo(new RecoveryFile.Contents(BATCHES, null));
        }
    }

    @Test
    void aCharacterFromAnOlderReleaseKeepsItsSaveVersion() throws IOException {
        var job = new DatabaseJob.InheritAs(3, new DatabaseJob.Inherit(ATTEMPT, WRITE, true));
        var batch = new RecoveryFile.Batch("db", 4, 6, 7, List.of(job));
        try (RecoveryFile file = RecoveryFile.create(folder, "id")) {
            file.append(batch);

            assertThat(file.read())
                    .usingRecursiveComparison()
                    .isEqualTo(new RecoveryFile.Contents(List.of(batch), null));
        }
    }

    @Test
    void aFileThatIsCutAnywhereGivesItsWholeBatchesAndSaysSo() throws IOException {
        byte[] whole = formatOne();
        for (int length = 0; length <= whole.length; length++) {
            String text = new String(whole, 0, length, UTF_8);
            String rest = text.substring(text.lastIndexOf('\n') + 1);
            boolean endsLine = !rest.isEmpty() && whole[length] == '\n';

            RecoveryFile.Contents contents = read(Arrays.copyOf(whole, length));

            assertThat(contents.batches()).hasSize(text.split("\n", -1).length - (endsLine ? 0 : 1));
            assertThat(contents.damage() == null).as(text).isEqualTo(rest.isEmpty() || endsLine);
        }
    }

    @Test
    void garbledBytesGiveWholeJobsOrAReport() throws IOException {
        var random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            byte[] bytes = formatOne();
            for (int i = random.nextInt(3); i >= 0; i--) {
                bytes[random.nextInt(bytes.length)] =
                        random.nextBoolean() ? (byte) random.nextInt() : bytes[random.nextInt(bytes.length)];
            }

            RecoveryFile.Contents contents = read(bytes);

            assertThat(contents.damage() != null || contents.batches().size() == BATCHES.size())
                    .as("round %d", round)
                    .isTrue();
            contents.batches().forEach(batch -> assertThat(batch.jobs()).allMatch(job -> job.lengthBytes() >= 0));
        }
    }
}
