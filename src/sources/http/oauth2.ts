import { OnefoldError } from "../../core/errors.js";
import type { AuthSpec } from "../../core/pipeline/http-schema.js";
import type { Secrets } from "../../core/secrets.js";
import { type Authenticator, basic, bearer, type Credentials } from "./auth.js";
import type { Incoming } from "./exchange.js";
import { replyOf, valueAt } from "./reply.js";
import { type PageRequest, webAddress } from "./request.js";

const NAME = "The token request";
const FORM = { "content-type": "application/x-www-form-urlencoded" };

/** A token is replaced once this share of its life has passed, so that it does not expire on the way. */
const USABLE_LIFE = 0.9;

type Settings = NonNullable<AuthSpec["oauth2"]>;

/** Sends a request whose credentials are for its own origin alone. */
export type Send = (request: PageRequest, credentials: Credentials, name: string) => Promise<Incoming>;

function formEncoded(text: string): string {
  return new URLSearchParams({ "": text }).toString().slice("=".length);
}

/** Access tokens by the client credentials grant, or by the refresh token grant (RFC 6749, 4.4 and 6). */
export class OAuth2 implements Authenticator {
  #token?: { credentials: Credentials; usableUntil: number };
  #refreshToken?: string;
  /** Servers must take the client's secret as Basic credentials, but some take it only in the form. */
  #secretInForm: boolean;

  constructor(
    private readonly settings: Settings,
    private readonly send: Send,
    private readonly secrets: Secrets,
    private readonly onRotation: () => void,
  ) {
    this.#refreshToken = settings.refreshToken;
    this.#secretInForm = settings.clientSecret === undefined;
  }

  async credentials(): Promise<Credentials> {
    if (!this.#token || performance.now() >= this.#token.usableUntil) this.#token = await this.#obtain();
    return this.#token.credentials;
  }

  renew(): void {
    this.#token = undefined;
  }

  async #obtain(): Promise<{ credentials: Credentials; usableUntil: number }> {
    const asked = performance.now();
    let incoming = await this.#ask();
    if (!this.#secretInForm && [400, 401, 403].includes(incoming.status)) {
      this.#secretInForm = true;
      incoming = await this.#ask();
    }
    // A token reply that cannot be parsed may still hold a token, which must not be quoted.
    if (incoming.status < 300)
      for (const [word] of String(incoming.bytes).matchAll(/[\w.~+/-]{16,}/g)) this.secrets.add(word);
    const reply = await replyOf(incoming, NAME, this.secrets, "Check clientId and clientSecret.");
    const [token, refreshToken, seconds, error] = ["access_token", "refresh_token", "expires_in", "error"].map((key) =>
      valueAt(reply, key),
    );
    if (typeof token !== "string" || token === "") {
      const cause = typeof error === "string" ? ` Its error is ${error}.` : "";
      throw new OnefoldError("io", `${NAME} was answered without an access_token.${cause} Check auth.oauth2.`);
    }
    if (typeof refreshToken === "string") this.#takeRefreshToken(refreshToken);
    const lifeMs = Number(seconds) > 0 ? Number(seconds) * 1000 : Number.POSITIVE_INFINITY;
    return { credentials: bearer(token, this.secrets), usableUntil: asked + USABLE_LIFE * lifeMs };
  }

  #takeRefreshToken(issued: string): void {
    this.secrets.add(issued);
    if (this.#refreshToken === undefined || issued === this.#refreshToken) return;
    if (this.#refreshToken === this.settings.refreshToken) this.onRotation();
    this.#refreshToken = issued;
  }

  #ask(): Promise<Incoming> {
    const { tokenUrl, clientId, clientSecret, scope, params } = this.settings;
    const body = {
      grant_type: this.#refreshToken ? "refresh_token" : "client_credentials",
      refresh_token: this.#refreshToken,
      scope,
      ...(this.#secretInForm && { client_id: clientId, client_secret: clientSecret }),
      ...params,
    };
    const client = this.#secretInForm
      ? {}
      : basic(formEncoded(clientId), formEncoded(clientSecret ?? ""), this.secrets);
    const request = { url: webAddress(tokenUrl, "tokenUrl"), method: "POST", body } as const;
    return this.send(request, { headers: { ...FORM, ...client.headers } }, NAME);
  }
}
