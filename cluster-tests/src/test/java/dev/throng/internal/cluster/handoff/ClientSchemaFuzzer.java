package dev.throng.internal.cluster.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.throng.internal.cluster.FuzzedMessages;
import dev.throng.internal.cluster.RandomSchemas;
import dev.throng.internal.protocol.world.BitReader;
import dev.throng.internal.protocol.world.BitWriter;
import dev.throng.internal.protocol.world.ClientSchema;
import dev.throng.internal.protocol.world.CompiledSchema;
import dev.throng.internal.protocol.world.EventTranslator;
import dev.throng.internal.protocol.world.FieldValues;
import dev.throng.internal.protocol.world.SchemaMapping;
import dev.throng.internal.protocol.world.WorldProtocol;
import dev.throng.net.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** For Jazzer: the schema that comes with a player from another server, and events that are translated between schemas. */
public final class ClientSchemaFuzzer {
    private static final RandomSchemas SCHEMAS = new RandomSchemas(new SplittableRandom(1));
    private static final CompiledSchema OLDER = new CompiledSchema(SCHEMAS.next(), 20);
    private static final CompiledSchema SERVER = new CompiledSchema(SCHEMAS.next(), 20);
    private static final SchemaMapping TO_OLDER = new SchemaMapping(SERVER, OLDER);

    private ClientSchemaFuzzer() {}

    public static void fuzzerInitialize() throws IOException {
        var schema = new BitWriter();
        ClientSchemaCodec.write(ClientSchema.own(OLDER), /* isToSameRelease= */ false, schema);
        List<byte[]> seeds = new ArrayList<>(List.of(schema.message().toByteArray()));
        for (CompiledSchema.Event event : SERVER.events) {
            BitWriter out = WorldProtocol.start(WorldProtocol.EVENT, new BitWriter());
            new FieldValues(event.layout())
                    .writeAll(out.golomb(event.index(), 2).golomb(7, WorldProtocol.TICK_ORDER));
            seeds.add(out.message().toByteArray());
        }
        FuzzedMessages.writeSeeds(seeds);
    }

    public static void fuzzerTestOneInput(byte[] input) {
        ClientSchema schema = new ClientSchemaCodec(SERVER).read(new BitReader().reset(Message.of(input)));
        if (schema != null) {
            assertThat(schema.fromClient.from.requests)
                    .allMatch(request -> schema.fromClient.request(request.index()) != null);
            assertThat(ClientSchema.read(schema.message.toByteArray(), SERVER)).isNotNull();
        }
        Message event = new EventTranslator().translate(Message.of(input), TO_OLDER);
        if (event != null) {
            Message again = new EventTranslator().translate(event, new SchemaMapping(OLDER, OLDER));
            assertThat(again).isNotNull();
        }
    }
}
