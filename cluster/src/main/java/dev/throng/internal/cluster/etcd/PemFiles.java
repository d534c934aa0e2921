package dev.throng.internal.cluster.etcd;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Reads certificates and private keys in PEM. Text between the blocks, and blocks of other kinds, are passed over. No
 * message quotes the file.
 */
final class PemFiles {
    private static final int FILE_BYTES_MAX = 1 << 20;
    private static final Pattern BEGIN = Pattern.compile("-----BEGIN ([A-Z0-9 ]{1,40})-----");

    private static final int DER_OCTET_STRING = 0x04;
    private static final int DER_SEQUENCE = 0x30;
    private static final byte[] DER_ZERO = {0x02, 1, 0};

    private record Block(String label, String body) {
        byte[] decode() throws IOException {
            try {
                return Base64.getDecoder().decode(body.replaceAll("\\s", ""));
            } catch (IllegalArgumentException _) {
                throw new IOException("its " + label + " is not in Base64");
            }
        }
    }

    private PemFiles() {}

    /** Returns at least one. */
    static List<X509Certificate> readCertificates(Path file) throws IOException {
        List<X509Certificate> certificates = new ArrayList<>();
        for (Block block : blocksOf(file)) {
            if (block.label().equals("CERTIFICATE")) {
                try {
                    certificates.add((X509Certificate) CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(block.decode())));
                } catch (CertificateException wrong) {
                    throw new IOException("its certificate " + (certificates.size() + 1) + " is damaged", wrong);
                }
            }
        }
        if (certificates.isEmpty()) {
            throw new IOException("it has no line -----BEGIN CERTIFICATE-----; it must be PEM, in ASCII or UTF-8");
        }
        return certificates;
    }

    /** Reads the private half of a certificate's key, in PKCS #8, PKCS #1 or SEC 1. */
    static PrivateKey readKey(Path file, PublicKey certified) throws IOException {
        Block block = blocksOf(file).stream()
                .filter(each -> each.label().endsWith("PRIVATE KEY"))
                .findFirst()
                .orElseThrow(() -> new IOException("it has no private key; it must be PEM, in ASCII or UTF-8"));
        if (block.label().startsWith("ENCRYPTED") || block.body().contains("Proc-Type:")) {
            throw new IOException("the key has a passphrase; openssl pkey -in FILE -out NEW removes it");
        }
        byte[] pkcs8 = switch (block.label()) {
            case "PRIVATE KEY" -> block.decode();
            case "RSA PRIVATE KEY", "EC PRIVATE KEY" ->
                der(DER_SEQUENCE, DER_ZERO, algorithmOf(certified), der(DER_OCTET_STRING, block.decode()));
            default -> throw new IOException("its " + block.label() + " is not in PKCS #8, PKCS #1 or SEC 1");
        };
        try {
            PrivateKey key =
                    KeyFactory.getInstance(certified.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            if (arePair(key, certified)) {
                return key;
            }
        } catch (GeneralSecurityException _) {
            // A key of another algorithm fails so.
        }
        throw new IOException("it is not the key of the certificate");
    }

    private static List<Block> blocksOf(Path file) throws IOException {
        String text;
        try (InputStream in = Files.newInputStream(file)) {
            text = new String(in.readNBytes(FILE_BYTES_MAX + 1), ISO_8859_1);
        }
        if (text.length() > FILE_BYTES_MAX) {
            throw new IOException("it is longer than 1 MiB");
        }
        List<Block> blocks = new ArrayList<>();
        var begin = BEGIN.matcher(text);
        for (int end = 0; begin.find(end); ) {
            String label = requireNonNull(begin.group(1));
            end = text.indexOf("-----END " + label + "-----", begin.end());
            if (end < 0) {
                throw new IOException("its " + label + " has no END line");
            }
            blocks.add(new Block(label, text.substring(begin.end(), end)));
        }
        return blocks;
    }

    private static boolean arePair(PrivateKey key, PublicKey certified) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (certified.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> certified.getAlgorithm();
                });
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(certified);
        return signature.verify(signed);
    }

    /** PKCS #8 is the older forms with an AlgorithmIdentifier, which is also the first element of a public key. */
    private static byte[] algorithmOf(PublicKey key) {
        byte[] info = key.getEncoded();
        int start = info[1] >= 0 ? 2 : 2 + (info[1] & 0x7f);
        return Arrays.copyOfRange(info, start, start + 2 + (info[start + 1] & 0x7f));
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        var out = new ByteArrayOutputStream();
        out.write(tag);
        int lengthBytes = Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(length), Byte.SIZE);
        if (length >= 0x80) {
            out.write(0x80 | lengthBytes);
        }
        for (int i = Math.max(1, lengthBytes) - 1; i >= 0; i--) {
            out.write(length >>> (i * Byte.SIZE));
        }
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
