#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Net.Http;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Throng
{
    /// <summary>One POST to a login service, which answers with a connect token or with a reason in plain text.</summary>
    internal sealed class TokenFetcher
    {
        internal const int TokenBytes = 2048;

        private const string ContentType = "Content-Type";
        private const int TimeoutSeconds = 10;
        private const int ReasonBytesMax = 300;

        private readonly Uri _url;
        private readonly byte[] _body;
        private readonly Dictionary<string, string> _headers;

        internal TokenFetcher(Uri url, string credential, IDictionary<string, string> headers)
        {
            _url = url;
            _body = Encoding.UTF8.GetBytes(credential);
            _headers = new Dictionary<string, string>(headers, StringComparer.OrdinalIgnoreCase);
            _headers.TryAdd(ContentType, "application/x-throng-login");
            foreach (KeyValuePair<string, string> header in _headers)
            {
                if (header.Value == null || (header.Key + header.Value).AsSpan().IndexOfAny('\r', '\n', '\0') >= 0)
                {
                    throw new ArgumentException("A token header is null, or has a line break in it.");
                }
            }
        }

        /// <summary>Leaves out the query and any password, since messages end up in logs.</summary>
        private string Where => _url.GetComponents(UriComponents.SchemeAndServer | UriComponents.Path, UriFormat.UriEscaped);

        private string Advice => IsLoopback(_url) && _url.AbsolutePath == "/dev-login"
            ? $". Is `throng serve` running? `demo` and `cluster` need `--admin-port {_url.Port}`."
            : "";

        /// <summary>No name but localhost counts, since DNS could give any address for it.</summary>
        internal static bool IsLoopback(Uri url) =>
            url.Host == "localhost" || (IPAddress.TryParse(url.DnsSafeHost, out IPAddress? address) && IPAddress.IsLoopback(address));

        internal static Uri ParseUrl(string text)
        {
            if (!Uri.TryCreate(text, UriKind.Absolute, out Uri? url) || (url.Scheme != Uri.UriSchemeHttps && url.Scheme != Uri.UriSchemeHttp))
            {
                throw new ArgumentException("A token URL must be a whole https or http URL.");
            }
            if (url.Scheme == Uri.UriSchemeHttp && !IsLoopback(url))
            {
                throw new ArgumentException("A token holds the connection's keys, so its URL must be https unless the host is loopback.");
            }
            return url;
        }

        internal async Task<byte[]> FetchAsync(CancellationToken cancellation)
        {
            using var deadline = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
            deadline.CancelAfter(TimeSpan.FromSeconds(TimeoutSeconds));
            int status;
            byte[] body;
            try
            {
                (status, body) = await PostAsync(deadline.Token).ConfigureAwait(false);
            }
            catch (Exception cause)
            {
                string reason = deadline.IsCancellationRequested ? $"no answer in {TimeoutSeconds} s" : cause.GetBaseException().Message;
                throw new IOException($"could not get a token from {Where}: {reason}{Advice}", cause);
            }
            if (status != (int)HttpStatusCode.OK)
            {
                string text = $"{Where} answered {status}: {ReasonIn(body)}";
                throw status is 400 or 401 or 403 ? new RefusedException(text) : new IOException(text);
            }
            return body.Length == TokenBytes ? body : throw new IOException($"{Where} did not answer with the 2,048 bytes of a token");
        }

        private static string ReasonIn(byte[] body)
        {
            char[] characters = Encoding.UTF8.GetChars(body, 0, Math.Min(body.Length, ReasonBytesMax));
            return new string(Array.ConvertAll(characters, next => char.IsControl(next) ? ' ' : next)).Trim();
        }

        /// <summary>Reads one byte more than a token at most.</summary>
        private static async Task<byte[]> ReadBodyAsync(HttpResponseMessage response, CancellationToken cancellation)
        {
            // Mono's streams do not heed cancellation once a read has begun.
            using CancellationTokenRegistration abort = cancellation.Register(response.Dispose);
            using Stream stream = await response.Content.ReadAsStreamAsync().ConfigureAwait(false);
            byte[] buffer = new byte[TokenBytes + 1];
            int length = 0;
            for (int read = -1; read != 0 && length < buffer.Length; length += read)
            {
                read = await stream.ReadAsync(buffer.AsMemory(length), cancellation).ConfigureAwait(false);
            }
            cancellation.ThrowIfCancellationRequested();
            return buffer.AsSpan(0, length).ToArray();
        }

        private async Task<(int Status, byte[] Body)> PostAsync(CancellationToken cancellation)
        {
            using var handler = new HttpClientHandler { AllowAutoRedirect = false, UseCookies = false, UseProxy = !IsLoopback(_url) };
            using var http = new HttpClient(handler);
            using var request = new HttpRequestMessage(HttpMethod.Post, _url) { Content = new ByteArrayContent(_body) };
            request.Headers.ExpectContinue = false;
            request.Headers.ConnectionClose = true;
            foreach (KeyValuePair<string, string> header in _headers)
            {
                if (header.Key.StartsWith("Content-", StringComparison.OrdinalIgnoreCase))
                {
                    request.Content.Headers.Add(header.Key, header.Value);
                }
                else if (!request.Headers.TryAddWithoutValidation(header.Key, header.Value))
                {
                    throw new ArgumentException($"{header.Key} is not a name that a request's header can have");
                }
            }
            using HttpResponseMessage response =
                await http.SendAsync(request, HttpCompletionOption.ResponseHeadersRead, cancellation).ConfigureAwait(false);
            return ((int)response.StatusCode, await ReadBodyAsync(response, cancellation).ConfigureAwait(false));
        }

        /// <summary>The service has refused the request itself, which would fail again.</summary>
        internal sealed class RefusedException : IOException
        {
            internal RefusedException(string message)
                : base(message)
            {
            }
        }
    }
}
