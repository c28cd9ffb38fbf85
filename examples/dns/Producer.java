import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.capnproto.MessageBuilder;
import org.capnproto.SegmentBuilder;
import org.capnproto.SegmentReader;
import org.capnproto.Serialize;
import org.capnproto.StructBuilder;
import org.capnproto.StructFactory;
import org.capnproto.StructReader;
import org.capnproto.StructSize;
import org.capnproto.Text;

/** Sends made-up DNS queries of the last hour to the topic {@code dns}. Arguments: the brokers, and how many. */
public class Producer {
    private static final List<String> ZONES = List.of("example.com", "example.org", "example.net", "example.edu");
    private static final int NO_ERROR = 0;
    private static final int SERV_FAIL = 2;
    private static final int NX_DOMAIN = 3;

    public static void main(String[] arguments) throws Exception {
        int count = Integer.parseInt(arguments[1]);
        var random = new Random(1);
        var sent = new ArrayList<Future<?>>();
        try (var kafka = new KafkaProducer<>(
                Map.of("bootstrap.servers", arguments[0]), new ByteArraySerializer(), new ByteArraySerializer())) {
            for (int n = 0; n < count; n++) {
                sent.add(kafka.send(new ProducerRecord<>("dns", query(n, random))));
            }
            for (Future<?> acknowledgement : sent) {
                acknowledgement.get();
            }
        }
        System.out.println("Sent " + count + " queries");
    }

    /** Of every 100 queries, 7 ask for a name that does not exist and 1 fails. The later zones are slower. */
    private static byte[] query(int n, Random random) throws IOException {
        int zone = n / 100 % ZONES.size();
        int code = n % 100 == 0 ? SERV_FAIL : n % 100 <= 7 ? NX_DOMAIN : NO_ERROR;
        var message = new MessageBuilder(32);
        message.initRoot(Query.FACTORY)
                .set(
                        System.currentTimeMillis() - random.nextInt(3_600_000),
                        ZONES.get(zone),
                        (code == NX_DOMAIN ? "wwww." : "www.") + ZONES.get(zone),
                        random.nextInt(5),
                        code,
                        (int) (1000 * (zone + 1) * Math.exp(random.nextGaussian() / 2)),
                        "192.0.2." + random.nextInt(256),
                        random.nextBoolean());
        var bytes = new ByteArrayOutputStream();
        Serialize.write(Channels.newChannel(bytes), message);
        return bytes.toByteArray();
    }

    /**
     * Stands in for the class that {@code capnp compile -ojava} generates, so that the example needs no plugin. The
     * offsets are those that {@code capnp compile -ocapnp dns.capnp} prints.
     */
    private static final class Query extends StructBuilder {
        static final StructFactory<Query, StructReader> FACTORY = new StructFactory<>() {
            @Override
            public StructSize structSize() {
                return new StructSize((short) 3, (short) 3);
            }

            @Override
            public Query constructBuilder(SegmentBuilder segment, int data, int pointers, int bits, short count) {
                return new Query(segment, data, pointers, bits, count);
            }

            @Override
            public StructReader constructReader(
                    SegmentReader segment, int data, int pointers, int bits, short count, int depth) {
                return new StructReader(segment, data, pointers, bits, count, depth);
            }

            @Override
            public StructReader asReader(Query query) {
                return constructReader(
                        query.segment, query.data, query.pointers, query.dataSize, query.pointerCount, 64);
            }
        };

        Query(SegmentBuilder segment, int data, int pointers, int bits, short count) {
            super(segment, data, pointers, bits, count);
        }

        void set(long time, String zone, String name, int type, int code, int micros, String client, boolean cached) {
            _setLongField(0, time);
            _setPointerField(Text.factory, 0, new Text.Reader(zone));
            _setPointerField(Text.factory, 1, new Text.Reader(name));
            _setShortField(4, (short) type);
            _setShortField(5, (short) code);
            _setIntField(3, micros);
            _setPointerField(Text.factory, 2, new Text.Reader(client));
            _setBooleanField(128, cached);
        }
    }
}
