import Foundation

#if os(Linux) || os(macOS)
    package import StrataCCurl

    /// Wraps a libcurl easy handle that is configured for one request, and converts libcurl's error codes to
    /// `NetworkError`. Only one thread may use the handle at a time.
    package final class CurlHandle {
        package let easy: UnsafeMutableRawPointer?
        private let errorText = UnsafeMutablePointer<CChar>.allocate(capacity: Int(CURL_ERROR_SIZE))
        private let sendingFlag = UnsafeMutablePointer<Int32>.allocate(capacity: 1)
        private var headerList: UnsafeMutablePointer<curl_slist>?
        private let mayUseProxy: Bool
        private let origin: Origin

        private static let hasProxySetting = ["http_proxy", "https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]
            .contains { (name: String) in getenv(name) != nil }

        package init(for request: HTTPRequest) {
            easy = curl_easy_init()
            origin = request.address.origin
            errorText.initialize(to: 0)
            sendingFlag.initialize(to: 0)
            mayUseProxy = Self.hasProxySetting && !request.address.origin.isLoopback
            curl_set_pointer(easy, CURLOPT_ERRORBUFFER, errorText)
            curl_set_text(easy, CURLOPT_URL, request.address.description)
            curl_set_number(easy, CURLOPT_NOSIGNAL, 1)
            curl_set_number(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1)
            curl_flag_when_sending(easy, sendingFlag)
            curl_keep_send_queue_short(easy)
            curl_abandon_lookups(easy)
            // libcurl uses `http_proxy` for loopback addresses too, which would send unencrypted tokens to the proxy.
            if request.address.origin.isLoopback { curl_set_text(easy, CURLOPT_PROXY, "") }
            if let file = request.trust.authorityFile { curl_set_text(easy, CURLOPT_CAINFO, file) }
            if let pin = request.trust.pin {
                curl_set_text(easy, CURLOPT_PINNEDPUBLICKEY, "sha256//" + Data(pin).base64EncodedString())
            }
        }

        deinit {
            curl_easy_cleanup(easy)
            curl_slist_free_all(headerList)
            errorText.deallocate()
            sendingFlag.deallocate()
        }

        func setHeaders(_ lines: [String]) {
            for line in lines { headerList = curl_slist_append(headerList, line) }
            curl_set_pointer(easy, CURLOPT_HTTPHEADER, headerList)
        }

        /// Whether the connection to the server became ready for the request. Connecting only to a proxy does not
        /// count.
        var hasConnected: Bool { sendingFlag.pointee != 0 }

        package func error(for code: CURLcode, mayHaveBeenSaved: Bool) -> NetworkError {
            let general = String(cString: curl_easy_strerror(code))
            let detail = errorText.pointee == 0 ? general : String(cString: errorText)
            // libcurl's detailed message can quote an invalid proxy setting, which may contain a password.
            let cause = mayUseProxy && !hasConnected ? general : detail
            var error = NetworkError(
                reason(for: code, detail: detail), mayHaveBeenSaved: mayHaveBeenSaved, cause: cause)
            // `no_proxy` may exclude this server from the proxy. Only libcurl's message says which host it tried.
            let triedServer = detail.firstRange(of: "\(origin.host) port \(origin.port) ") != nil
            if mayUseProxy, code == CURLE_COULDNT_RESOLVE_PROXY || code == CURLE_COULDNT_CONNECT && !triedServer {
                error.proxy = proxySetting
            }
            return error
        }

        /// The proxy's host and port, and the environment variable that sets them. Any user name and password are left
        /// out.
        private var proxySetting: String? {
            let names =
                (origin.isSecure ? ["https_proxy", "HTTPS_PROXY"] : ["http_proxy"]) + ["all_proxy", "ALL_PROXY"]
            for name in names {
                guard let url = getenv(name).map({ String(cString: $0) }), !url.isEmpty else { continue }
                let host = url.split(separator: "@").last?.split(separator: "/").first { !$0.hasSuffix(":") } ?? ""
                return "\(host), from \(name)"
            }
            return nil
        }

        private func reason(for code: CURLcode, detail: String) -> NetworkError.Reason {
            switch code {
            case CURLE_URL_MALFORMAT: return .transport(.badRequest)
            case CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_RESOLVE_PROXY: return .transport(.nameNotFound)
            case CURLE_COULDNT_CONNECT, CURLE_PROXY: return .transport(.refused)
            case CURLE_SSL_PINNEDPUBKEYNOTMATCH: return .transport(.tlsPin)
            case CURLE_SSL_CACERT_BADFILE: return .transport(.tlsAuthorityFile)
            case CURLE_SSL_CONNECT_ERROR, CURLE_SSL_CIPHER: return .transport(.tlsHandshake)
            case CURLE_PEER_FAILED_VERIFICATION:
                // libcurl uses this code for both a bad certificate chain and a wrong host name. A verify result above
                // 1 means that OpenSSL rejected the chain.
                let isChainAtFault = curl_get_number(easy, CURLINFO_SSL_VERIFYRESULT) > 1
                return .transport(
                    isChainAtFault || detail.firstRange(of: "name") == nil ? .tlsCertificate : .tlsHostName)
            case CURLE_OPERATION_TIMEDOUT: return .transport(.timedOut)
            case CURLE_UNSUPPORTED_PROTOCOL, CURLE_WEIRD_SERVER_REPLY, CURLE_BAD_CONTENT_ENCODING, CURLE_OUT_OF_MEMORY:
                return .invalidResponse
            default: return .transport(hasConnected ? .connectionLost : .refused)
            }
        }
    }
#endif
