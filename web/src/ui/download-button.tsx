import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { type Query, saveFile } from "../api/client.js";
import { Button } from "./button.js";
import { toast } from "./toast.js";

interface Props {
  readonly path: string;
  readonly query: Query;
  readonly name: string;
}

export function DownloadButton({ path, query, name }: Props): ReactNode {
  const saving = useMutation({
    mutationFn: () => saveFile(`${path}/download`, query, `${name}.csv`),
    onError: ({ message }) => toast("bad", message),
  });
  return (
    <Button icon={Download} disabled={saving.isPending} onClick={() => saving.mutate()}>
      {saving.isPending ? "Preparing…" : "Download CSV"}
    </Button>
  );
}
