import Foundation

#if canImport(CCurl)
    import CCurl

    /// A libcurl easy handle, set up to reach one request's server. It is used by one thread at a time.
    final class CurlHandle {
        let easy: UnsafeMutableRawPointer?
        private let errorText = UnsafeMutablePointer<CChar>.allocate(capacity: Int(CURL_ERROR_SIZE))
        private var headerList: UnsafeMutablePointer<curl_slist>?

        init(for request: HTTPRequest) {
            easy = curl_easy_init()
            errorText.initialize(to: 0)
            curl_set_pointer(easy, CURLOPT_ERRORBUFFER, errorText)
            curl_set_text(easy, CURLOPT_URL, request.address.description)
            curl_set_number(easy, CURLOPT_NOSIGNAL, 1)
            curl_set_number(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1)
            if case .whole(let limit) = request.timeout {
                curl_set_number(easy, CURLOPT_TIMEOUT_MS, limit.milliseconds)
            }
            // libcurl obeys http_proxy for loopback too, which would hand the proxy tokens in the clear.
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
        }

        func setHeaders(_ lines: [String]) {
            for line in lines { headerList = curl_slist_append(headerList, line) }
            curl_set_pointer(easy, CURLOPT_HTTPHEADER, headerList)
        }

        /// Whether any of the request has been written to a connection.
        var hasSent: Bool { curl_get_number(easy, CURLINFO_REQUEST_SIZE) > 0 }

        func error(for code: CURLcode, hasReadBody: Bool = false) -> NetworkError {
            let text = errorText.pointee == 0 ? String(cString: curl_easy_strerror(code)) : String(cString: errorText)
            // When a reused connection dies after the request has gone, libcurl connects again, and reports only how
            // that failed. A proxy's CONNECT counts as sent too, so it is ruled out.
            func connecting(_ failure: NetworkError.TransportFailure) -> NetworkError {
                let wasOnlyTunnelling = curl_get_number(easy, CURLINFO_HTTP_CONNECTCODE) != 0 && !hasReadBody
                return NetworkError(.transport(failure), mayHaveLanded: hasSent && !wasOnlyTunnelling, cause: text)
            }
            switch code {
            case CURLE_URL_MALFORMAT: return connecting(.badRequest)
            case CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_RESOLVE_PROXY: return connecting(.nameNotFound)
            case CURLE_COULDNT_CONNECT, CURLE_PROXY: return connecting(.refused)
            case CURLE_SSL_PINNEDPUBKEYNOTMATCH: return connecting(.tlsPin)
            case CURLE_SSL_CACERT_BADFILE: return connecting(.tlsAuthorityFile)
            case CURLE_SSL_CONNECT_ERROR, CURLE_SSL_CIPHER: return connecting(.tlsHandshake)
            case CURLE_PEER_FAILED_VERIFICATION:
                // One code covers both checks. A result above 1 is OpenSSL's verdict on the chain.
                let isChainAtFault = curl_get_number(easy, CURLINFO_SSL_VERIFYRESULT) > 1
                return connecting(
                    isChainAtFault || text.firstRange(of: "name") == nil ? .tlsCertificate : .tlsHostName)
            case CURLE_OPERATION_TIMEDOUT:
                return NetworkError(.transport(.timedOut), mayHaveLanded: hasSent, cause: text)
            case CURLE_UNSUPPORTED_PROTOCOL, CURLE_WEIRD_SERVER_REPLY, CURLE_BAD_CONTENT_ENCODING, CURLE_OUT_OF_MEMORY:
                return NetworkError(.invalidResponse, mayHaveLanded: hasSent, cause: text)
            case CURLE_SEND_FAIL_REWIND:
                return NetworkError(.transport(.connectionLost), mayHaveLanded: true, cause: "closed with no reply")
            default:
                return NetworkError(.transport(.connectionLost), mayHaveLanded: hasSent, cause: text)
            }
        }
    }

    extension Date {
        /// Reads any of HTTP's three date formats.
        init?(httpDate text: String) {
            guard case let seconds = curl_getdate(text, nil), seconds >= 0 else { return nil }
            self.init(timeIntervalSince1970: TimeInterval(seconds))
        }
    }
#else
    extension Date {
        init?(httpDate text: String) {
            var parts = tm()
            guard strptime(text, "%a, %d %b %Y %H:%M:%S GMT", &parts) != nil else { return nil }
            self.init(timeIntervalSince1970: TimeInterval(timegm(&parts)))
        }
    }
#endif
