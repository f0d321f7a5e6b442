declare module "pgpass" {
  /** Looks a connection's password up in libpq's password file. */
  export default function pgpass(
    connection: { host: string; port: number; database?: string; user?: string },
    found: (password?: string) => void,
  ): void;
}
